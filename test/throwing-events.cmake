# ns-3's simulator never releases an event that throws. These tests expect an Error from one, so
# LeakSanitizer is off for them.
set_tests_properties(
  Applications.AScriptMustFollowTheSourcesOfATarget
  NetworkTest.AQueueDiscOnARadioIsRefusedWithWhatToUse
  PathSwitchTest.ACoreThatTakesNoRoutesIsRefused
  UeSchedulerTest.NamesAndMetricsAreChecked
  PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
