open module extras {
    requires io.runnext.junit;
    requires io.runnext.micrometer;
    requires org.junit.platform.launcher;
}
