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

  <artifactId>composite-testkit</artifactId>
  <description>The tests that every connector passes, and fakes of the web services. They are in this module's test jar.</description>

  <properties>
    <failsafe.forks>2</failsafe.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-host</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-host</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>dev.composite</groupId>
      <artifactId>composite-test-servers</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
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
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
