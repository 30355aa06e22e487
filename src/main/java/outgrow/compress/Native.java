package outgrow.compress;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import outgrow.driver.Environment;
import outgrow.driver.NativeLibrary;
import outgrow.driver.Plugins;

/** Calls netCDF, HDF5 and the codec. Only the codec's functions may be called from several threads. */
@SuppressWarnings("restricted")
final class Native extends NativeLibrary {
    Native(Environment environment) throws IOException {
        super(SymbolLookup.libraryLookup(Plugins.toolLibrary(environment), Arena.global()));
        call("nc_initialize");
        call("outgrow_tool_register", addressOf("H5Zregister"));
    }
}
