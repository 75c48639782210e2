# Runs PROGRAM, and fails unless it exits with 0 and prints something that matches OUTPUT.
execute_process(COMMAND ${PROGRAM} RESULT_VARIABLE status OUTPUT_VARIABLE printed)
if(NOT status STREQUAL 0 OR NOT printed MATCHES "${OUTPUT}")
  message(FATAL_ERROR "${PROGRAM} ended with '${status}', and should print '${OUTPUT}':\n${printed}")
endif()
