<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.flashover</groupId>
  <artifactId>flashover</artifactId>
  <version>0.1.0</version>
  <name>Flashover</name>
  <description>A Spark plugin that compiles query stages for a GPU or the CPU.</description>

  <!-- cmake/Jar.cmake sets these for each line of Spark. -->
  <properties>
    <spark.version>4.1.2</spark.version>
    <scala.version>2.13.17</scala.version>
    <scala.line>2.13</scala.line>
    <scala.unused>-Wunused</scala.unused>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <flashover.target>${project.basedir}/target</flashover.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.line}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
      <!-- Large downloads that compiling does not need. -->
      <exclusions>
        <exclusion><groupId>org.rocksdb</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client-runtime</artifactId></exclusion>
        <exclusion><groupId>org.apache.orc</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.curator</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.zookeeper</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.glassfish.jersey.core</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.glassfish.jersey.containers</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.glassfish.jersey.inject</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>io.netty</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Spark 3 ships this library, which has some of Scala 2.13's. -->
    <profile>
      <id>scala-2.12</id>
      <activation><property><name>scala.line</name><value>2.12</value></property></activation>
      <properties><scala.unused>-Ywarn-unused</scala.unused></properties>
      <dependencies>
        <dependency>
          <groupId>org.scala-lang.modules</groupId>
          <artifactId>scala-collection-compat_2.12</artifactId>
          <version>2.7.0</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

  <build>
    <directory>${flashover.target}</directory>
    <sourceDirectory>src/main/scala</sourceDirectory>
    <resources>
      <resource><directory>src/main/resources</directory><filtering>true</filtering></resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>net.alchim31.maven</groupId>
        <artifactId>scala-maven-plugin</artifactId>
        <version>4.9.5</version>
        <configuration>
          <scalaVersion>${scala.version}</scalaVersion>
          <checkMultipleScalaVersions>false</checkMultipleScalaVersions>
          <sourceDir>${flashover.target}/lines</sourceDir>
          <recompileMode>all</recompileMode>
          <jvmArgs>
            <jvmArg>-Xss8m</jvmArg>
            <jvmArg>-XX:TieredStopAtLevel=1</jvmArg>
            <jvmArg>-XX:+UseSerialGC</jvmArg>
          </jvmArgs>
          <args>
            <arg>-deprecation</arg>
            <arg>-feature</arg>
            <!-- A forwarder would tie us to each default method of one patch release. -->
            <arg>-Xmixin-force-forwarders:false</arg>
            <arg>${scala.unused}:imports,privates,locals</arg>
          </args>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals><goal>compile</goal></goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <!-- `mvn spotless:check` and `mvn spotless:apply` run scalafmt. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.44.5</version>
        <configuration>
          <scala>
            <includes><include>src/main/**/*.scala</include></includes>
            <scalafmt>
              <version>3.7.17</version>
              <file>${project.basedir}/.scalafmt.conf</file>
            </scalafmt>
          </scala>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
