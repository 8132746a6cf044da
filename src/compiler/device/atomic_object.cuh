// The atomics of OpenCL C 2.0, and those of floating-point numbers.
