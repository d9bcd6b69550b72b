<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.millrace</groupId>
    <artifactId>millrace-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>examples</artifactId>
  <packaging>pom</packaging>
  <description>Small programs that show Millrace in use. Not published.</description>

  <modules>
    <module>orders-service</module>
    <module>course-enrolment</module>
    <module>broadcast</module>
    <module>late-messages</module>
    <module>idempotent-requests</module>
    <module>cross-reference</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
