package io.flinkdelta.flink.source.event;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A reader asks for the split after its only one, so that it can fetch ahead. The enumerator may ignore this, and the
 * reader then asks in the usual way when it has finished.
 */
@Internal
public record EarlySplitRequestEvent() implements SourceEvent {}
