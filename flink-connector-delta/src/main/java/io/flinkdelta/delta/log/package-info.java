/**
 * Reads the Delta log. Start at {@link io.flinkdelta.delta.log.DeltaLog}.
 *
 * <p>Planning a query needs only a version's metadata and protocol, which come from the checksum file where there is
 * one. Listing the version's files is a separate, streaming pass.
 *
 * <p>{@code _last_checkpoint}, checksum files and log compactions are hints. When one is missing or unreadable, the
 * same answer is found more slowly without it.
 */
package io.flinkdelta.delta.log;
