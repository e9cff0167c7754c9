<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.runnext</groupId>
    <artifactId>runnext-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>runnext-testkit</artifactId>
  <description>Starts and watches the processes that this project's tests need</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
