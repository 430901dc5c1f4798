Backhaul is under the Apache License 2.0, in the file LICENSE.

It comes with the libraries below, in lib/ and in plugins/. Each is under its own licence, and the
source of each is on Maven Central under the coordinates given. Where several licences are named,
see the library for how they apply. The JAR of PostgreSQL binaries holds PostgreSQL, under the
PostgreSQL License, and the libraries that it links to.

<#-- An optional dependency of its plugin, so Maven does not pass it on. -->
net.snowflake:snowflake-jdbc, with the libraries that it holds
    The Apache Software License, Version 2.0
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}
    ${entry.getValue()?join("; ")}
</#list>
