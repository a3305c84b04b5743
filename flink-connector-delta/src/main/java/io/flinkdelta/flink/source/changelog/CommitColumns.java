package io.flinkdelta.flink.source.changelog;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * The positions of a changelog's metadata columns that describe a row's commit. A position is -1 if the query does not
 * read that column.
 *
 * @param isEventTime whether the watermark may depend on the commit timestamp
 * @param compared the types of the declared columns that the query leaves out. Readers append them to the produced
 *     fields, so that a row's last change does not depend on which columns the query selects
 */
@Internal
public record CommitColumns(int version, int timestamp, int changeType, boolean isEventTime, List<LogicalType> compared)
        implements Serializable {
    public CommitColumns {
        compared = compared.stream().map(type -> type.copy(true)).toList();
    }

    boolean includes(int position) {
        return position == version || position == timestamp || position == changeType;
    }
}
