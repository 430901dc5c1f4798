<configuration>
  <!-- Standard output carries only what a command prints, so that scripts can read it. -->
  <include resource="logback-${backhaul.log:-text}.xml"/>
  <!-- A plugin that fails is listed with its reason, which needs no stack trace. -->
  <logger name="org.pf4j" level="OFF"/>
  <!-- It reports only a failure to start, which the command explains itself. -->
  <logger name="io.javalin.Javalin" level="OFF"/>
  <!-- Whatever was using a broken connection reports that itself. -->
  <logger name="com.zaxxer.hikari.pool.ProxyConnection" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
