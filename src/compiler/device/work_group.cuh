// The work-group functions of OpenCL C 2.0.
