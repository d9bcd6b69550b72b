/** Course enrolment: rules that span streams. */
@NullMarked
package dev.millrace.examples.courses;

import org.jspecify.annotations.NullMarked;
