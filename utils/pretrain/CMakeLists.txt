add_executable(slicing-pretrain pretrain.cc actor.cc)
target_link_libraries(slicing-pretrain PRIVATE ${libslicing})
if(SLICING_TESTS)
  add_test(NAME Pretraining.FollowsTheSeedAndNotTheActors
           COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:slicing-pretrain>
                   -P ${PROJECT_SOURCE_DIR}/test/run-pretraining.cmake)
else()
  set_target_properties(slicing-pretrain PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
