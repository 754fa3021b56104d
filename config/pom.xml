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

  <artifactId>composite-config</artifactId>
  <description>A definition, from YAML to a checked plan.</description>

  <dependencies>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-connector-file</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
