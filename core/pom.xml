<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.runnext</groupId>
    <artifactId>runnext-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>runnext</artifactId>
  <description>Goroutines, channels and select on a preemptive work-stealing scheduler; also a Java agent</description>

  <properties>
    <!-- A scheduler compares threads, tasks and sentinels by identity, and yields, on purpose. -->
    <errorprone.options>-Xep:ReferenceEquality:OFF -Xep:ThreadPriorityCheck:OFF</errorprone.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.runnext</groupId>
      <artifactId>runnext-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <!-- Bytecode for the loop polls to rewrite: Kotlin's, and Java 1.1's with its subroutines. -->
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-stdlib</artifactId>
      <version>2.4.21</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlinx</groupId>
      <artifactId>kotlinx-coroutines-core-jvm</artifactId>
      <version>1.11.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>commons-collections</groupId>
      <artifactId>commons-collections</artifactId>
      <version>2.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <arg>--add-exports=java.base/jdk.internal.access=io.runnext</arg>
            <arg>--add-exports=java.base/jdk.internal.misc=io.runnext</arg>
            <arg>--add-exports=java.base/jdk.internal.vm=io.runnext</arg>
            <arg>--add-exports=java.base/jdk.internal.vm.annotation=io.runnext</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <execution>
            <id>old-jvms</id>
            <phase>compile</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <compileSourceRoots>
                <root>${project.basedir}/src/main/java8</root>
              </compileSourceRoots>
              <compilerArgs combine.self="override">
                <arg>-Xlint:all,-options,-processing</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${lint.plugin}</arg>
              </compilerArgs>
            </configuration>
          </execution>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options,-module</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
            <manifestEntries>
              <Premain-Class>io.runnext.internal.agent.Premain</Premain-Class>
              <Can-Retransform-Classes>true</Can-Retransform-Classes>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <excludePackageNames>io.runnext.internal.*</excludePackageNames>
          <!-- The same exports as the compiler has, above. -->
          <additionalOptions>
            <option>--add-exports=java.base/jdk.internal.access=io.runnext</option>
            <option>--add-exports=java.base/jdk.internal.misc=io.runnext</option>
            <option>--add-exports=java.base/jdk.internal.vm=io.runnext</option>
            <option>--add-exports=java.base/jdk.internal.vm.annotation=io.runnext</option>
          </additionalOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
