/**
 * The event log: its API, the rules that all its back ends share, and their contract.
 *
 * <p>Applications begin at {@link dev.millrace.log.Log}. {@link dev.millrace.log.AppendListeners},
 * {@link dev.millrace.log.Batch}, {@link dev.millrace.log.EventBuffer}, {@link dev.millrace.log.EventCodec},
 * {@link dev.millrace.log.EventLog}, {@link dev.millrace.log.LogReader}, {@link dev.millrace.log.LogStore} and
 * {@link dev.millrace.log.Place} are for back ends, and {@link dev.millrace.log.EventMapping} is for Millrace's own modules.
 */
@NullMarked
package dev.millrace.log;

import org.jspecify.annotations.NullMarked;
