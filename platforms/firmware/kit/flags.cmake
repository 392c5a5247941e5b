# RV32IMC with Zicsr and Zifencei. Naming those two in -march would pick GCC 12's 64-bit libraries,
# so an ISA edition is named that has them in its base.
set(PQVP_RV32_FLAGS -march=rv32imc -mabi=ilp32 -misa-spec=2.2)

# The cross-compiler's usual names. Each can make 32-bit code.
set(PQVP_RV32_COMPILERS riscv64-unknown-elf-gcc riscv32-unknown-elf-gcc riscv-none-elf-gcc
                        riscv64-elf-gcc)
