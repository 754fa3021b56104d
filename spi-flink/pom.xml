<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.composite</groupId>
    <artifactId>composite-tables</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>composite-spi-flink</artifactId>
  <description>What a connector implements if it needs Flink's own source API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-core</artifactId>
    </dependency>
  </dependencies>
</project>
