package io.flinkdelta.flink.source.changelog;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/**
 * The layout of a diff's rows. They have every declared column, so that the changes do not depend on which columns the
 * query selects.
 *
 * @param emitted the number of fields, from the first, that the query reads
 * @param changeType the position of {@code change-type}, or -1 if the query does not read it
 */
@Internal
public record DiffColumns(int emitted, int changeType) implements Serializable {}
