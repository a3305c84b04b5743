package io.flinkdelta.table;

import io.flinkdelta.model.NearMatches;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.function.FunctionWithException;

/** Makes the source of a declared table, for the connector's factory and the catalog's. */
@Internal
public final class TableSources {
    /** Flink's own options, and those of Delta's sink and the retired source, which may share the DDL. */
    private static final Pattern IGNORED = Pattern.compile(
            "connector|property-version|partitions|uid|name|endpoint|token|primary_key|mergeSchema|write\\.mode"
                    + "|checkpoint\\.frequency|checksum\\.enable|credentials\\.source|updateCheckDelayMillis"
                    + "|(delta|scan\\.watermark|sink|file_rolling|schema_evolution|unitycatalog|io\\.unitycatalog)\\..+");

    private TableSources() {}

    /** Takes the options to read with, and whether a catalog declared the columns, and not a user. */
    public static DynamicTableSource create(
            DynamicTableFactory.Context context, Map<String, String> typed, boolean hasHint, boolean isFromCatalog) {
        RowType columns = (RowType) context.getPhysicalRowDataType().getLogicalType();
        Session session = new Session(context.getConfiguration());
        ScanOptions options = parse(typed, columns.getFieldNames(), session.zone());
        DeclaredTable table = new DeclaredTable(
                TablePaths.locate(options.path()), options, columns, !session.isBatch(), isFromCatalog);
        return new DeltaTableSource(
                PinnedTable.open(table),
                Constraints.of(context.getCatalogTable().getResolvedSchema(), columns),
                session,
                new DroppedClauses(context, session, hasHint),
                new ConditionCompiler(session, context.getClassLoader()));
    }

    /** The folder that an option names. */
    public static Location locate(String key, String path) {
        return TablePaths.locate(new Setting<>(key, path, path));
    }

    /** The same options with another path, under whichever spellings they have one. */
    public static Map<String, String> relocate(
            Map<String, String> typed, FunctionWithException<Location, Location, IOException> move) {
        Map<String, String> moved = new HashMap<>(typed);
        for (String key : Option.PATH.spellings()) {
            String path = typed.get(key);
            if (path != null) {
                Location table = locate(
                        key, OptionValues.parse(key, path, OptionValues.PATH).value());
                try {
                    moved.put(key, move.apply(table).toTyped());
                } catch (IOException e) {
                    throw TablePaths.logFailure(table, e);
                }
            }
        }
        return moved;
    }

    /** The options that a catalog gives all its tables. Flink shows them, so a sink's credentials are left out. */
    public static Map<String, String> asDefaults(Map<String, String> typed) {
        for (String key : Option.PATH.spellings()) {
            if (typed.containsKey(key)) {
                throw new ValidationException(
                        ("The option '%s' cannot be a default, since a table's name gives its path. Remove it. For a table"
                                        + " outside the warehouse, set 'allow-outside-paths'.")
                                .formatted(key));
            }
        }
        Map<String, String> defaults = new HashMap<>(typed);
        defaults.entrySet()
                .removeIf(option -> IGNORED.matcher(option.getKey()).matches() && Discretion.mayBeSecret(option));
        return defaults;
    }

    /** Fails on options that no table can have. */
    public static void check(Map<String, String> typed) {
        parse(typed, List.of(), ZoneOffset.UTC);
    }

    static ScanOptions parse(Map<String, String> typed, List<String> columns, ZoneId sessionZone) {
        checkKeys(typed.keySet());
        return ScanOptions.parse(typed, columns, sessionZone);
    }

    static Stream<String> spellings() {
        return Stream.of(Option.values()).flatMap(option -> option.spellings().stream());
    }

    private static void checkKeys(Set<String> keys) {
        List<String> known = spellings().toList();
        for (String key : new TreeSet<>(keys)) {
            if (!known.contains(key)
                    && !FieldSources.KEY.matcher(key).matches()
                    && !IGNORED.matcher(key).matches()) {
                throw new ValidationException(
                        "The Delta source has no option '%s'. The nearest are %s. Correct it or remove it."
                                .formatted(key, NearMatches.of(key, known)));
            }
        }
    }
}
