foreach(sample saxpy device_info blur)
  clcuda_add_program(${sample} ${sample}.c)
endforeach()
