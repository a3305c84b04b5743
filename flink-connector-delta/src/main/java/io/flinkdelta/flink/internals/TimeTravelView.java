package io.flinkdelta.flink.internals;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ObjectIdentifier;

/**
 * A table as of a time, expressed as a view of the table's versioned name, such as {@code orders@v3}.
 *
 * <p>Returning the table with other options would not work. Flink's optimizer merges two scans of one name, whatever
 * their times, so a query that compares a table with its past would silently read one version twice.
 */
@Internal
public record TimeTravelView(Schema schema, ObjectIdentifier versioned) implements CatalogView {
    /** Reports a table, because Flink refuses time travel on a view. This view already has its version. */
    @Override
    public TableKind getTableKind() {
        return TableKind.TABLE;
    }

    @Override
    public Schema getUnresolvedSchema() {
        return schema;
    }

    @Override
    public String getOriginalQuery() {
        return "SELECT * FROM " + versioned.asSerializableString();
    }

    @Override
    public String getExpandedQuery() {
        return getOriginalQuery();
    }

    @Override
    public Map<String, String> getOptions() {
        return Map.of();
    }

    @Override
    public String getComment() {
        return "";
    }

    @Override
    public CatalogBaseTable copy() {
        return this;
    }

    @Override
    public Optional<String> getDescription() {
        return Optional.empty();
    }

    @Override
    public Optional<String> getDetailedDescription() {
        return Optional.empty();
    }
}
