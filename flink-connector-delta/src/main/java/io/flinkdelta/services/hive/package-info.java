/** The clients of the Hive Metastore and of AWS Glue, which has the same model. They only find a table's path. */
package io.flinkdelta.services.hive;
