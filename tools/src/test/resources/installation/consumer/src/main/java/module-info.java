module shop {
    requires io.runnext;
}
