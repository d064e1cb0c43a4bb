"""What every Numba kernel builds on: compilation, structs, memory and hashing."""
