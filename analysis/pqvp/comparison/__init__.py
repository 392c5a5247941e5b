"""One platform at several fidelities."""
