// Which address space a generic pointer points into.
