<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.backhaul</groupId>
    <artifactId>backhaul-plugins</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>source-snowflake</artifactId>
  <description>Reads models from Snowflake.</description>

  <properties>
    <snowflake.version>4.4.1</snowflake.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.snowflake</groupId>
      <artifactId>snowflake-jdbc</artifactId>
      <version>${snowflake.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <!-- The driver has 48,000 entries. As a JAR beside ours, it is opened only to connect. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Plugin-Class>io.backhaul.plugins.snowflake.SnowflakePlugin</Plugin-Class>
              <Class-Path>lib/snowflake-jdbc.jar</Class-Path>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <artifact>net.snowflake:snowflake-jdbc:${snowflake.version}</artifact>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
              <stripVersion>true</stripVersion>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
