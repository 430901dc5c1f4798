package io.backhaul.plugin;

import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;

/**
 * Deregisters the JDBC drivers of the loader that defines this class. DriverManager lets only a
 * driver's own loader do so, which is why each plugin's gets a copy.
 */
public final class DriverRemoval implements Callable<Boolean> {
  @Override
  public Boolean call() throws SQLException {
    // Listing initializes this loader's namesakes of others' drivers, which then register.
    DriverManager.getDrivers();
    for (Driver driver : DriverManager.drivers().toList()) {
      if (driver.getClass().getClassLoader() == getClass().getClassLoader()) {
        DriverManager.deregisterDriver(driver);
      }
    }
    return true;
  }
}
