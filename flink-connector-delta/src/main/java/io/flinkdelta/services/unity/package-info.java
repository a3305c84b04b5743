/** The client of Unity Catalog: its tables, their ratified commits, and their storage credentials. Start at {@link io.flinkdelta.services.unity.UnityClient} and {@link io.flinkdelta.services.unity.UnityTable}. */
package io.flinkdelta.services.unity;
