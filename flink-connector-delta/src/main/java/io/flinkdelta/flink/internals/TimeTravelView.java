package io.flinkdelta.flink.internals;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogView;
import org.apache.flink.table.catalog.ObjectIdentifier;

/**
 * A table as of a time: a view of the name that has the version in it.
 *
 * <p>A table with other options would not do. Flink's optimizer takes two scans of one name for one scan, whatever their
 * times, so a query that compares a table with its past would silently get the same version twice.
 */
@Internal
public record TimeTravelView(Schema schema, ObjectIdentifier versioned) implements CatalogView {
    /** Flink refuses time travel to what calls itself a view, since it cannot pass the time on. This one needs none. */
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
