package io.flinkdelta.flink.source.event;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * The highest watermark that the generator has produced for a reader's rows. A reader sends it before it requests the
 * next split.
 */
@Internal
public record ReaderWatermarkEvent(long watermark) implements SourceEvent {}
