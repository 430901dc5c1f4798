<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.backhaul</groupId>
    <artifactId>backhaul</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>backhaul-plugins</artifactId>
  <description>Builds each plugin as one JAR that holds its own libraries.</description>
  <packaging>pom</packaging>

  <modules>
    <module>source-postgres</module>
    <module>destination-http</module>
  </modules>

  <dependencies>
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-spi</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <configuration>
            <!-- Writes the index of extensions. Named, as newer JDKs run no processor unasked. -->
            <annotationProcessorPaths>
              <path>
                <groupId>org.pf4j</groupId>
                <artifactId>pf4j</artifactId>
              </path>
            </annotationProcessorPaths>
            <annotationProcessorPathsUseDepMgmt>true</annotationProcessorPathsUseDepMgmt>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- Shading an already shaded JAR would keep classes that have since been removed. -->
            <forceCreation>true</forceCreation>
            <archive>
              <manifestEntries>
                <Plugin-Id>${project.artifactId}</Plugin-Id>
                <Plugin-Version>${project.version}</Plugin-Version>
                <Plugin-Description>${project.description}</Plugin-Description>
                <Plugin-Requires>1.0</Plugin-Requires>
                <Multi-Release>true</Multi-Release>
              </manifestEntries>
            </archive>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <executions>
            <execution>
              <goals>
                <goal>shade</goal>
              </goals>
              <configuration>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>**/module-info.class</exclude>
                    </excludes>
                  </filter>
                </filters>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
