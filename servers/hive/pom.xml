<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.flinkdelta</groupId>
    <artifactId>servers</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hive-server</artifactId>

  <dependencies>
    <!-- Hive Metastore 2.3.10, with Derby and the other libraries that make it run on JDK 17. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-hive_2.13</artifactId>
      <version>4.2.1</version>
    </dependency>
  </dependencies>
</project>
