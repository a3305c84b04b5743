/**
 * The bytes that Flink stores for this source in checkpoints and savepoints.
 *
 * <p>Every released version of a format stays readable. To change a format, raise its serializer's version, keep the
 * code that reads the old one, and add the new bytes to the stored fixtures.
 */
package io.flinkdelta.flink.source.state;
