foreach(sample saxpy device_info blur cuda_template)
  clcuda_add_program(${sample} ${sample}.c)
endforeach()
