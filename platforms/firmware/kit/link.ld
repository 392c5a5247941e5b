/* One RAM, from the bottom: code, constants, data, bss, the data's first values, heap, stack, and
 * 4 KiB that belong to the platform's background traffic.
 *
 * To change a size or the base, link with -Wl,--defsym=NAME=VALUE. __rom moves all that is only read
 * to another memory. With a __ram_size of 0 there is no heap, and the stack follows the rest. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PROVIDE(__ram = 0x80000000);
PROVIDE(__ram_size = 4M);
PROVIDE(__stack_size = 64K);
PROVIDE(__rom = __ram);

PHDRS {
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
  bss PT_LOAD FLAGS(6);
  tls PT_TLS;
}

SECTIONS {
  /* QEMU starts at the first byte of RAM, whatever the entry point. */
  .text __rom : {
    KEEP(*(.text.reset))
    *(.text .text.*)
  } :text

  .rodata : { *(.rodata .rodata.*) }
  .eh_frame : { *(.eh_frame .eh_frame.*) }
  .gcc_except_table : { *(.gcc_except_table .gcc_except_table.*) }

  .init_array : ALIGN(4) {
    __init_array_start = .;
    KEEP(*(.preinit_array))
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    __init_array_end = .;
  }

  .fini_array : ALIGN(4) {
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
    KEEP(*(.fini_array))
    __fini_array_end = .;
  }

  /* The pattern of the thread-local variables, errno among them. They live in .bss. */
  .tdata : ALIGN(16) {
    __tdata_source = .;
    *(.tdata .tdata.*)
    __tdata_source_end = .;
  } :text :tls

  .tbss : { *(.tbss .tbss.* .tcommon) } :text :tls

  __rom_end = ALIGN(16);

  /* Start-up copies the first values, so a program can begin again without being loaded again. */
  .data (__rom == __ram ? __rom_end : __ram) : AT(__data_source) {
    __data_start = .;
    *(.data .data.*)
    __global_pointer$ = . + 0x800;
    *(.srodata .srodata.* .sdata .sdata.*)
    . = ALIGN(4);
    __data_end = .;
  } :data

  .bss (NOLOAD) : AT(ADDR(.bss)) {
    __bss_start = .;
    *(.sbss .sbss.* .scommon)
    *(.bss .bss.* COMMON)
    . = ALIGN(MAX(16, MAX(ALIGNOF(.tdata), ALIGNOF(.tbss))));
    __tls_base = .;
    . += SIZEOF(.tdata) + ALIGNOF(.tbss) + SIZEOF(.tbss);
    . = ALIGN(4);
    __bss_end = .;
  } :bss

  .noinit (NOLOAD) : { *(.noinit .noinit.*) } :bss

  __data_source = __rom == __ram ? ALIGN(16) : __rom_end;
  __heap_start = __rom == __ram ? ALIGN(__data_source + SIZEOF(.data), 16) : ALIGN(16);
}

__stack = (__ram_size == 0 ? __heap_start + __stack_size : __ram + __ram_size - 4K) & ~15;
__heap_end = __stack - __stack_size;

ASSERT(__ram_size == 0 || __heap_start - __ram + __stack_size + 4K <= __ram_size,
       "the program and its stack do not fit in RAM; raise __ram_size or lower __stack_size")
