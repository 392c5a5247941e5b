"""Describes a platform to debuggers and RTOS builds."""
