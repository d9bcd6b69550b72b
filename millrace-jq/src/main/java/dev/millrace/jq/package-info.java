/** Views' jq programs: jackson-jq, made exact, deterministic and bounded. */
@NullMarked
package dev.millrace.jq;

import org.jspecify.annotations.NullMarked;
