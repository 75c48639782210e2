# A short pretraining gives the same weights with any number of actors, and others for another seed.
function(pretrain seed actors result)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/weights.inc)
  execute_process(COMMAND ${PROGRAM} --out=${file} --rounds=3 --cells=2 --updates=3 --seed=${seed}
                          --actors=${actors} COMMAND_ERROR_IS_FATAL ANY)
  file(SHA1 ${file} sum)
  set(${result} ${sum} PARENT_SCOPE)
endfunction()

pretrain(1 1 alone)
pretrain(1 2 together)
pretrain(2 2 other)
if(NOT alone STREQUAL together OR alone STREQUAL other)
  message(FATAL_ERROR "weights ${alone} with one actor, ${together} with two, ${other} for seed 2")
endif()
