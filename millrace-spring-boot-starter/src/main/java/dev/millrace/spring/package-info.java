/** Runs Millrace inside a Spring Boot application, from properties and beans. */
@NullMarked
package dev.millrace.spring;

import org.jspecify.annotations.NullMarked;
