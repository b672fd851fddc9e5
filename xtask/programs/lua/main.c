// Runs the Lua script on standard input, and hands it the size of the workload.
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s SIZE < SCRIPT\n", argv[0]);
    return 2;
  }
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  int status = luaL_loadfile(lua, NULL);
  if (status == LUA_OK) {
    lua_pushinteger(lua, atoi(argv[1]));
    status = lua_pcall(lua, 1, 0, 0);
  }
  if (status != LUA_OK)
    fprintf(stderr, "%s\n", lua_tostring(lua, -1));
  lua_close(lua);
  return status;
}
