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
      <groupId>com.microsoft.playwright</groupId>
      <artifactId>playwright</artifactId>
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
