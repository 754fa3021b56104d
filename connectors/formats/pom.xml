<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.composite</groupId>
    <artifactId>composite-tables</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>composite-formats</artifactId>
  <description>CSV, JSON and workbooks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-spi</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml</groupId>
      <artifactId>aalto-xml</artifactId>
      <version>1.4.0</version>
    </dependency>
    <dependency>
      <groupId>com.github.albfernandez</groupId>
      <artifactId>juniversalchardet</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-connector-file</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-config</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
