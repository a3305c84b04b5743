/**
 * The bytes that Flink stores for this source in checkpoints and savepoints.
 *
 * <p>Every version of a format stays readable for good. To change one, raise its serializer's
 * version, keep the old way of reading, and add the new bytes to the stored fixtures.
 */
package io.flinkdelta.state;
