<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.backhaul</groupId>
    <artifactId>backhaul</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>backhaul-acceptance</artifactId>
  <description>Tests of the whole product: the packaged build, real PostgreSQL, servers on loopback.</description>

  <dependencies>
    <!-- Only so that the distribution is assembled first. -->
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-dist</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.backhaul</groupId>
      <artifactId>backhaul-crm-fakes</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.wiremock</groupId>
      <artifactId>wiremock-standalone</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.8</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- The stand-in for Snowflake. -->
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.5.6.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-vector</artifactId>
      <version>18.3.0</version>
      <scope>test</scope>
      <!-- The schema validator brings a newer one. -->
      <exclusions>
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.arrow</groupId>
      <artifactId>arrow-memory-unsafe</artifactId>
      <version>18.3.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- One more than two cores, since tests also wait for timers and processes. -->
          <forkCount>3</forkCount>
          <argLine>${quickJava} --add-opens=java.base/java.nio=ALL-UNNAMED</argLine>
          <environmentVariables>
            <JAVA_OPTS>${quickJava}</JAVA_OPTS>
          </environmentVariables>
          <systemPropertyVariables>
            <backhaul.checkout>${project.basedir}/../..</backhaul.checkout>
            <backhaul.distribution>${project.basedir}/../../target/unpacked/backhaul-${project.version}</backhaul.distribution>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <!-- These need the packaged build, so they run after it. -->
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Unless tests are named, those of the services that the store backs run on PostgreSQL too. -->
    <profile>
      <id>both-stores</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>postgres-store</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>postgres</reportNameSuffix>
                  <test>DataAccessTest, DefinitionsApiTest, OverviewTest, RunsApiTest, SchedulesTest, SignInTest,
                    !*#aClockChange*, !*#moreWaiters*, !*#*Throttled*</test>
                  <systemPropertyVariables>
                    <backhaul.store>postgres</backhaul.store>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
