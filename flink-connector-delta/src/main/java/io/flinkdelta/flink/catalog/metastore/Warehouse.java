package io.flinkdelta.flink.catalog.metastore;

import io.flinkdelta.common.error.Secrets;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.filesystem.FlinkFileIO;
import io.flinkdelta.flink.table.options.CatalogOptions;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.PathOption;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.function.SupplierWithException;

/**
 * Finds databases and tables in a tree of folders. A folder with a {@code _delta_log} is a table. Any other top-level
 * folder is a database, named without the {@code .db} suffix that Spark and Hive add.
 *
 * @param allowsOutsidePaths whether a name or a hint may refer to a table outside the root
 */
@Internal
public record Warehouse(Location root, FileIO io, boolean allowsOutsidePaths) implements Metastore {
    /** The database that also contains the tables directly below the root. */
    private static final String TOP_DATABASE = "default";

    /** A database that always exists, so that a path can be written as in Spark: {@code delta.`/path`}. */
    private static final String PATH_DATABASE = "delta";

    private static final String SUFFIX = ".db";
    private static final Pattern ABSOLUTE = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*:)?/.*", Pattern.DOTALL);

    @Override
    public void check() throws IOException {
        if (isTable(root)) {
            throw new ValidationException(
                    "The warehouse %s is a table. Set 'warehouse' to the folder above it.".formatted(root));
        } else if (!io.isFolder(root)) {
            throw new ValidationException(
                    "There is no folder at %s. Set 'warehouse' to the folder of your databases or tables."
                            .formatted(root));
        }
    }

    @Override
    public List<String> databases() throws IOException {
        Stream<String> names = folders(root, false).stream()
                .map(name -> name.endsWith(SUFFIX) ? name.substring(0, name.length() - SUFFIX.length()) : name);
        return Stream.concat(Stream.of(TOP_DATABASE), names).distinct().sorted().toList();
    }

    @Override
    public Optional<String> databaseComment(String database) throws IOException {
        return hasDatabase(database) ? Optional.of("") : Optional.empty();
    }

    private boolean hasDatabase(String name) throws IOException {
        if (name.equals(TOP_DATABASE) || name.equals(PATH_DATABASE)) {
            return true;
        }
        for (Location folder : foldersOf(name)) {
            if (io.isFolder(folder) && !isTable(folder)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<String> tables(String database) throws IOException {
        Set<String> names = new TreeSet<>();
        for (Location folder : foldersOf(database)) {
            names.addAll(isTable(folder) ? List.of() : folders(folder, true));
        }
        return List.copyOf(names);
    }

    /**
     * A name with a slash is a path, and a relative path starts at
     * the warehouse.
     */
    @Override
    public List<Entry> find(String database, String name) throws IOException {
        List<Location> candidates = name.contains("/")
                ? List.of(ABSOLUTE.matcher(name).matches() ? FlinkFileIO.locate(name) : root.child(name))
                : foldersOf(database).stream()
                        .filter(folder -> isVisible(name))
                        .map(folder -> folder.child(name))
                        .toList();
        for (Location candidate : candidates) {
            checkInsideWarehouse(candidate);
        }
        return filter(candidates, true).stream()
                .map(table -> new Entry(Map.entry(DeltaOptions.PATH.key(), declaredPath(table)), table, "", Map.of()))
                .toList();
    }

    @Override
    public boolean hasFixedPaths() {
        return true;
    }

    @Override
    public Map<String, String> admit(
            Map<String, String> options, SupplierWithException<Optional<Entry>, IOException> declared)
            throws IOException {
        return PathOption.replace(options, this::checkDeclaredPath);
    }

    @Override
    public String toString() {
        return "the warehouse " + root;
    }

    /** Call it before any request for the table, so that an error does not reveal what exists outside the warehouse. */
    private void checkInsideWarehouse(Location table) throws IOException {
        if (allowsOutsidePaths) {
            return;
        }
        String path = table.canonicalName();
        if (!path.startsWith(root.canonicalName()) || path.contains("/../")) {
            throw new ValidationException(
                    "The path %s leads outside the warehouse %s. Declare the table with CREATE TABLE, or create the catalog with '%s' = 'true'."
                            .formatted(table, root, CatalogOptions.ALLOW_OUTSIDE_PATHS.key()));
        }
    }

    /**
     * Returns the path to put in a table's options, without the warehouse's password. Flink shows and stores those
     * options.
     */
    String declaredPath(Location table) {
        return sharesPassword(table) ? Secrets.withoutPasswords(table.toPathString()) : table.toPathString();
    }

    /**
     * Checks a table's {@code path} option, which a hint may have replaced, and puts the warehouse's password back.
     * Fails if the path is outside the warehouse.
     */
    Location checkDeclaredPath(Location declared) throws IOException {
        checkInsideWarehouse(declared);
        return sharesPassword(declared)
                ? root.resolve(URI.create(declared.toUriString()).getRawPath())
                : declared;
    }

    private boolean sharesPassword(Location table) {
        return Secrets.containsSecret(root.toPathString()) && table.storeName().equals(root.storeName());
    }

    private List<Location> foldersOf(String database) {
        if (!isVisible(database) || database.contains("/")) {
            return List.of();
        }
        Stream<Location> named = Stream.of(root.child(database), root.child(database + SUFFIX));
        return (database.equals(TOP_DATABASE) ? Stream.concat(Stream.of(root), named) : named).toList();
    }

    /**
     * Returns the names of the subfolders that are tables, or of those that are not. Each subfolder takes one request.
     */
    private List<String> folders(Location parent, boolean areTables) throws IOException {
        List<Location> children = io.listFolders(parent).stream()
                .filter(Warehouse::isVisible)
                .sorted()
                .distinct()
                .map(parent::child)
                .toList();
        return filter(children, areTables).stream().map(Location::name).toList();
    }

    /** Returns the folders that are tables, or those that are not. They are looked up in parallel. */
    private List<Location> filter(List<Location> folders, boolean areTables) throws IOException {
        List<Boolean> isTable = Prefetcher.forLog(root).invokeAll(folders, folder -> () -> isTable(folder));
        return IntStream.range(0, folders.size())
                .filter(i -> isTable.get(i) == areTables)
                .mapToObj(folders::get)
                .toList();
    }

    private boolean isTable(Location folder) throws IOException {
        return DeltaTable.existsAt(folder, io);
    }

    /** By Hadoop's convention, names that start with a dot or an underscore are hidden. */
    private static boolean isVisible(String name) {
        return !name.isBlank() && !name.startsWith(".") && !name.startsWith("_");
    }
}
