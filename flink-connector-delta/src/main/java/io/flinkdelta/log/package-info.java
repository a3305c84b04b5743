/**
 * Reads the Delta log. {@link io.flinkdelta.log.DeltaLog} is the way in.
 *
 * <p>Planning a query needs only a version's metadata and protocol, and gets them from the checksum
 * file where it can. Listing the version's files is a separate, streaming pass over a {@link
 * io.flinkdelta.log.LogSegment}.
 *
 * <p>{@code _last_checkpoint}, checksum files and log compactions are hints: when one is missing or
 * unreadable, the same answer is found the slow way.
 */
package io.flinkdelta.log;
