-- Works the compiler, the virtual machine, the collector and the libraries.
-- Nothing printed may depend on addresses or on the order of `pairs`.
local size = ...
local random = math.random

local function hash(text)
  local value = 0
  for i = 1, #text do value = (value ~ text:byte(i)) * 1099511628211 end
  return ("%d bytes, hash %016x"):format(#text, value)
end

local function word()
  local letters = {}
  for i = 1, random(1, 7) do letters[i] = string.char(random(97, 104)) end
  return table.concat(letters)
end

local function numbers()
  local composite, primes = {}, {}
  for n = 2, 20000 + random(1000) do
    if not composite[n] then
      primes[#primes + 1] = n
      for multiple = n * n, 21000, n do composite[multiple] = true end
    end
  end
  local sum, bits = 0.0, 0
  for i = #primes, 1, -1 do
    local p = primes[i]
    sum = sum + math.sqrt(p) / i - p ^ -0.5 + p % 2.5
    bits = (bits << 3 | bits >> 61) ~ (-p // 7) ~ (~p & i)
  end
  for x = 1.5, -1.5, -0.125 do sum = sum + math.floor(x * sum) % 3 end
  return #primes, ("%.17g %a"):format(sum, sum), bits, tonumber(word(), 36), tonumber("0x1.8p3")
end

local function tables()
  local counts, keys = {}, {}
  for _ = 1, 8000 do
    local key = word()
    counts[key] = (counts[key] or 0) + 1
  end
  for key in pairs(counts) do keys[#keys + 1] = key end
  table.sort(keys, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  for _ = 1, 100 do table.insert(keys, random(200), table.remove(keys, random(200))) end
  table.move(keys, 1, 50, 20)
  return hash(table.concat(keys, ",")), table.unpack(keys, 1, 5)
end

local function strings()
  local parts = {}
  for i = 1, 1500 do
    parts[i] = ("%s=(%d,(%s)) %s"):format(word(), random(-999, 999), word(), utf8.char(random(160, 50000)))
  end
  local text, total = table.concat(parts, "\n"), 0
  for number in text:gmatch("%((%-?%d+)") do total = total + number end
  for _, code in utf8.codes(text) do total = total + code end
  local swapped, count = text:gsub("(%a+)=(%b())", "%2=%1")
  local shouted = text:gsub("%f[%a][a-d]%l-h", string.upper)
  local packed = string.pack("<i3>I7s2zd", -random(9999), random(1 << 50), word(), word(), random())
  return total, count, hash(swapped:reverse()), hash(("%q"):format(shouted:rep(2, "\0"))),
    utf8.len(text), text:find("abc", 1, true), string.unpack("<i3>I7s2zd", packed)
end

local function expression(depth)
  if depth == 0 then return ({ "a", "b", tostring(random(300)), "#'" .. word() .. "'" })[random(4)] end
  local shapes = { "(%s + %s)", "(%s * %s)", "(%s ~ -%s)", "(%s < 99 and %s or 3)", "({ %s, %s })[2]",
    "(function(a) return %s end)(%s)" }
  return shapes[random(#shapes)]:format(expression(depth - 1), expression(depth - 1))
end

local function compiler()
  local results = {}
  for i = 1, 40 do
    local source = "local a, b = ... --[[ comment ]] for i = 1, 5 do if i == 3 then goto skip end a = "
      .. expression(6) .. " ::skip:: end return a"
    local code = string.dump(assert(load(source, "=generated")))
    results[i] = hash(code) .. assert(load(code, "copy", "b"))(i, -i)
  end
  return hash(table.concat(results)), select(2, load("return 1 +* 2", "=broken"))
end

local function control()
  local function permute(items, n)
    if n == 1 then return coroutine.yield(table.concat(items)) end
    for i = 1, n do
      items[i], items[n] = items[n], items[i]
      permute(items, n - 1)
      items[i], items[n] = items[n], items[i]
    end
  end
  local log = {}
  for order in coroutine.wrap(function() permute({ 1, 2, 3, 4, 5, word() }, 6) end) do
    local _, message = pcall(function()
      local guard <close> = setmetatable({}, { __close = function() log[#log + 1] = order end })
      return random(2) == 1 and order.missing.field or error(order)
    end)
    log[#log + 1] = message
  end
  return hash(table.concat(log)), log[#log]
end

local function collector(round)
  collectgarbage(round % 2 == 0 and "generational" or "incremental")
  local Tree = {}
  Tree.__index = Tree
  function Tree:__len() return self.left and #self.left + #self.right + 1 or 1 end
  local function grow(depth)
    return setmetatable(depth > 0 and { left = grow(depth - 1), right = grow(random(0, depth - 1)) } or {}, Tree)
  end
  local weak, kept, nodes, finalized, alive = setmetatable({}, { __mode = "k" }), {}, 0, 0, 0
  for i = 1, 200 do
    local tree = grow(14)
    nodes = nodes + #tree
    weak[tree] = setmetatable({ tree }, { __gc = function() finalized = finalized + 1 end })
    kept[i % 16] = tree
  end
  for _ = 1, 3 do collectgarbage() end
  for _ in pairs(weak) do alive = alive + 1 end
  return nodes, finalized, alive
end

for round = 1, 2 * size do
  math.randomseed(round)
  for _, part in ipairs({ numbers, tables, strings, compiler, control, collector }) do
    print(part(round))
  end
end
