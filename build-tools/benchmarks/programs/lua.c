/* Lua runs a script, which is the input. */
#include "program.h"

#include <lauxlib.h>
#include <lualib.h>

uint32_t kernel(uint32_t seed)
{
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table}};
    lua_State *lua = luaL_newstate();
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].func, true);
    }
    require(luaL_loadbuffer(lua, (const char *)input, input_size, "input") == LUA_OK);
    lua_call(lua, 0, 1);
    seed += (uint32_t)lua_tointeger(lua, -1);
    lua_close(lua);
    return seed;
}
